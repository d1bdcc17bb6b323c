// Prints the official descriptors of both provider protocols as JSON: each message's fields by
// number, and each service's methods.
package main

import (
	"encoding/json"
	"log"
	"os"

	_ "github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"
	_ "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
)

type field struct {
	Name     string `json:"name"`
	Kind     string `json:"kind"`
	Repeated bool   `json:"repeated"`
	Map      bool   `json:"map"`
	Presence bool   `json:"presence"`
	Message  string `json:"message"`
}

type listing struct {
	Messages map[string]map[int]field `json:"messages"`
	Methods  []string                 `json:"methods"`
}

func describe(source protoreflect.FieldDescriptor) field {
	value := source
	if source.IsMap() {
		value = source.MapValue()
	}
	described := field{
		Name:     string(source.Name()),
		Kind:     value.Kind().String(),
		Repeated: source.IsList(),
		Map:      source.IsMap(),
		Presence: source.HasPresence(),
	}
	if value.Message() != nil {
		described.Message = string(value.Message().FullName())
	}
	return described
}

func (all *listing) add(messages protoreflect.MessageDescriptors) {
	for i := range messages.Len() {
		message := messages.Get(i)
		fields := map[int]field{}
		for j := range message.Fields().Len() {
			source := message.Fields().Get(j)
			fields[int(source.Number())] = describe(source)
		}
		all.Messages[string(message.FullName())] = fields
		all.add(message.Messages())
	}
}

func main() {
	all := listing{Messages: map[string]map[int]field{}}
	protoregistry.GlobalFiles.RangeFiles(func(file protoreflect.FileDescriptor) bool {
		all.add(file.Messages())
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				method := service.Methods().Get(j)
				all.Methods = append(all.Methods, "/"+string(service.FullName())+"/"+string(method.Name()))
			}
		}
		return true
	})
	if err := json.NewEncoder(os.Stdout).Encode(all); err != nil {
		log.Fatal(err)
	}
}
